// Between the records of the wire and the component's types, as the bridge spells them.

const FREE_FORM_STATE = ["iteration_id", "session_turn_id", "user_request", "answer", "best_answer"];

const mapped = (record, change) => Object.fromEntries(Object.entries(record).map(change));

export const snakeCase = (options) =>
  options && mapped(options, ([key, value]) => [key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`), value]);

/** `record` with the values under `keys` as JSON text. */
export const jsonIn = (record, keys) =>
  mapped(record, ([key, value]) => [key, keys.includes(key) ? JSON.stringify(value) : value]);

/** The wire leaves out what is none or empty. */
const sparse = (record) =>
  Object.fromEntries(Object.entries(record).filter(([, value]) => value !== null && !isEmptyList(value)));
const isEmptyList = (value) => Array.isArray(value) && value.length === 0;

export const typedBlock = ({ type, ...rest }) => ({
  tag: type,
  payload: type === "code" || type === "table" ? rest : rest.text,
});

const wireBlock = ({ tag, payload }) => ({
  type: tag,
  ...(typeof payload === "string" ? { text: payload } : sparse(payload)),
});

export const wireRow = (row) => sparse({ ...row, presentation: row.presentation.map(wireBlock) });

export function typedEvent({ invocation_id, invocation_sequence, parent_invocation_id, phase, ...rest }) {
  const { event_sequence, operation, presenter, observed_at, classification, group_token, end_only, ...own } = rest;
  const payload = { start: () => own, content: () => own.presentation.map(typedBlock), terminal: () => terminal(own) };
  return {
    invocation: { invocation_id, invocation_sequence, parent_invocation_id },
    ...{ event_sequence, operation, presenter, observed_at, classification, group_token, end_only },
    phase: { tag: phase, payload: payload[phase]() },
  };
}

function terminal({ succeeded, failed, cancelled, result_summary, error_summary, omitted_diffs = 0, ...rest }) {
  const outcome = Object.entries({ succeeded, failed, cancelled }).find(([, is]) => is)[0];
  return { outcome, summary: result_summary ?? error_summary, omitted_diffs, ...rest };
}

export function typedState({ iteration, ...rest }) {
  const described = { tag: "described", payload: JSON.stringify(iteration) };
  const typed = typeof iteration === "number" ? { tag: "position", payload: iteration } : iteration && described;
  return { ...jsonIn(rest, FREE_FORM_STATE), iteration: typed };
}

export function wireState(state) {
  const parsed = mapped(state, ([key, value]) => [key, FREE_FORM_STATE.includes(key) ? JSON.parse(value) : value]);
  return { ...parsed, iteration: state.iteration && JSON.parse(state.iteration.payload) };
}
