/** The events in which browsers let a page start its audio. */
const GESTURES = ["pointerdown", "pointerup", "touchend", "keydown", "click"];

/** Resumes the context on any gesture, and when the page is shown again, until `signal` aborts. */
export function keepRunning(context: AudioContext, signal: AbortSignal): void {
  const resume = () => {
    // A refusal leaves it for the next gesture.
    if (context.state !== "running" && context.state !== "closed") context.resume().catch(() => {});
  };
  for (const gesture of GESTURES) window.addEventListener(gesture, resume, { capture: true, signal });
  document.addEventListener("visibilitychange", () => document.hidden || resume(), { signal });
}
