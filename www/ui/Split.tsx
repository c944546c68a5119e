import type { ComponentChildren, JSX, TargetedPointerEvent } from "preact";
import { useState } from "preact/hooks";

/** The upper part's share of the height, in percent. */
const [LEAST, MOST, STEP] = [10, 90, 5];

/** Two parts, one above the other, with a border that can be moved. Without a lower part the upper has all the room. */
export function Split(props: { share: number; upper: ComponentChildren; lower: ComponentChildren }): JSX.Element {
  const [share, setShare] = useState(props.share);
  const resize = (to: number): void => setShare(Math.min(Math.max(to, LEAST), MOST));

  function drag({ currentTarget, pointerId, clientY }: TargetedPointerEvent<HTMLElement>): void {
    const box = currentTarget.hasPointerCapture(pointerId) && currentTarget.parentElement?.getBoundingClientRect();
    if (box) resize((100 * (clientY - box.top)) / box.height);
  }

  return (
    <div class="split">
      <div class="part" style={{ flex: props.lower ? `0 0 ${share}%` : "1" }}>
        {props.upper}
      </div>
      {props.lower && (
        <hr
          tabIndex={0}
          aria-label="Height of the upper part"
          aria-valuenow={Math.round(share)}
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onPointerMove={drag}
          onKeyDown={({ key }) => resize(share + ({ ArrowUp: -STEP, ArrowDown: STEP }[key] ?? 0))}
        />
      )}
      {props.lower && <div class="part">{props.lower}</div>}
    </div>
  );
}
