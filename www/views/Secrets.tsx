import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Exposure } from "../../pkg/records/redact.js";
import type { Secret, SecretPlace } from "../../pkg/records/viewer.js";
import { core } from "../app/client.js";
import type { ViewProps } from "../app/props.js";
import { hashOf, type Route } from "../app/route.js";
import { useAnswer } from "../app/useAnswer.js";
import { visible } from "../text/layout.js";
import { counted, dateTime, secretName, whole } from "../ui/format.js";

/** A data set can hold thousands. The leaked ones come first. */
const STEP = 100;

const FATES: Record<Exposure, string> = { leaked: "Leaked", known: "Seen by the model", masked: "Masked" };

const fateOf = ({ leaked, known }: Secret): Exposure => (leaked > 0 ? "leaked" : known > 0 ? "known" : "masked");

function Source({ place: { call, source }, route }: { place: SecretPlace; route: Route }): JSX.Element {
  const text = <code>{visible(source)}</code>;
  return call ? <a href={hashOf({ ...route, view: "timeline", call })}>{text}</a> : text;
}

function Entry({ secret, route, isReplay }: { secret: Secret; route: Route; isReplay: boolean }): JSX.Element {
  const { masked, known, leaked, places, omitted, tag } = secret;
  const fate = fateOf(secret);
  const times = { Masked: masked, "Seen by the model": known, Leaked: leaked };
  return (
    <details class="secret" open={fate === "leaked"}>
      <summary>
        <mark class={fate}>{fate !== "masked" ? FATES[fate] : isReplay ? "Would be masked" : "Never leaked"}</mark>
        <b>{visible(secretName(secret))}</b>
        {!tag && <span class="dim">without a tag, so perhaps several values</span>}
        <span>
          {Object.entries(times)
            .flatMap(([what, count]) => (count > 0 ? `${what} ${counted(count, "time")}` : []))
            .join(" · ")}
        </span>
        <span class="title dim">first in {visible(places[0]?.source ?? "")}</span>
      </summary>
      <ol>
        {places.map((place) => (
          <li>
            <span class="dim">{dateTime(place.at)}</span>
            <span class={place.exposure === "leaked" ? "bad" : undefined}>{FATES[place.exposure]}</span>
            <Source place={place} route={route} />
          </li>
        ))}
        {omitted > 0 && <li class="dim">And {whole(omitted)} more.</li>}
      </ol>
    </details>
  );
}

function headline(secrets: Secret[], hasUntoldLeaks: boolean, isReplay: boolean): [tone: string, text: string] {
  const count = (fate: Exposure): number => secrets.filter((secret) => fateOf(secret) === fate).length;
  const [leaked, known] = [count("leaked"), count("known")];
  if (isReplay && count("masked") > 0) {
    const held = `This transcript holds ${counted(secrets.length, "credential")}.`;
    return ["bad", `${held} Unless toolweir was set up in that run, the model saw each: rotate them.`];
  }
  if (leaked > 0) return ["bad", `${counted(leaked, "credential")} leaked. Rotate ${leaked > 1 ? "them" : "it"}.`];
  if (hasUntoldLeaks) return ["bad", "A credential leaked. Rotate it."];
  if (known > 0)
    return ["", `No leak was seen, but the model has ${counted(known, "value")} that may be a credential.`];
  return ["good", secrets.length > 0 ? "No leak was seen." : "No credential and no leak was seen."];
}

/** Each credential, and whether a model ever had it. */
export function Secrets({ source, revision, isLoading, isReplay, catalogue, route }: ViewProps): JSX.Element {
  const { value: secrets, error } = useAnswer(() => core.secrets(source, route.session), [revision, route.session]);
  const [shown, setShown] = useState(STEP);
  if (!secrets || isLoading) return <p class="empty">{error ?? "Loading…"}</p>;
  // A record before version 3 has only its message.
  const untold = catalogue.leaks.filter(
    (leak) => leak.secrets.length === 0 && leak.session === (route.session ?? leak.session),
  );
  const [tone, text] = headline(secrets, untold.length > 0, isReplay);
  return (
    <section class="sheet" aria-label="Secrets" tabIndex={0}>
      <h2 class={`headline ${tone}`}>{text}</h2>
      {untold.map(({ at, message }) => (
        <p class="dropped leak">
          {dateTime(at)}: {visible(message)}
        </p>
      ))}
      {secrets.slice(0, shown).map((secret) => (
        <Entry key={secretName(secret)} {...{ secret, route, isReplay }} />
      ))}
      {secrets.length > shown && (
        <button type="button" onClick={() => setShown(shown + 10 * STEP)}>
          Show more of the {whole(secrets.length)}
        </button>
      )}
      <p class="dim">
        The four characters after # are the same wherever the value is. “Seen by the model” means that it wrote the
        value itself, or was shown it as a test's made-up value. toolweir cannot list a credential that no rule
        recognises, nor one in a picture.
      </p>
    </section>
  );
}
