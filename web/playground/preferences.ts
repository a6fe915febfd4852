// The theme and the panes' sizes, in localStorage. Even naming it throws where it is turned off.

const prefix = "passlens:";

export function readSetting(name: string): string | null {
  try {
    return localStorage.getItem(prefix + name);
  } catch {
    return null;
  }
}

/** Null removes the value. Where it cannot be stored, it lasts as long as the page. */
export function writeSetting(name: string, value: string | null): void {
  try {
    value === null ? localStorage.removeItem(prefix + name) : localStorage.setItem(prefix + name, value);
  } catch {}
}
