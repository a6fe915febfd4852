// What one tab remembers across reloads and visits to other pages. A duplicated tab starts with a copy. Where
// sessionStorage is full or turned off, it lasts as long as the page.

const prefix = "passlens:tab ";
const inPage = new Map<string, unknown>();

function store(key: string, value: unknown): boolean {
  try {
    sessionStorage.removeItem(prefix + key);
    if (value !== undefined) {
      sessionStorage.setItem(prefix + key, JSON.stringify(value));
    }
    return true;
  } catch {
    return false;
  }
}

/** The first of `forms` for which there is room outlasts the page, in the value's place. Says whether one does. */
export function remember(key: string, value: unknown, forms: readonly unknown[] = [value]): boolean {
  inPage.set(key, value);
  return forms.some((form) => store(key, form));
}

export function forget(key: string): void {
  remember(key, undefined);
}

/** What comes back from storage is not to be trusted. */
export function recall(key: string): unknown {
  try {
    return inPage.has(key) ? inPage.get(key) : JSON.parse(sessionStorage.getItem(prefix + key) ?? "");
  } catch {
    return undefined;
  }
}
