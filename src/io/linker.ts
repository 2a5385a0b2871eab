type Method = (this: unknown, ...args: unknown[]) => unknown;
type Exports = Readonly<Record<string, unknown>>;

/** What a part is given, to reach the others. */
interface Links {
  load(part: number): Exports;
  /** Stands in for a function, and loads it on the first call. */
  later(part: number, name: string): Method;
  /** Gives a class stand-ins for the methods that lie in other parts. `places` has `"part name,"` for each key. */
  laterMethods(owner: { prototype: object }, keys: readonly string[], places: string): void;
}

/** What build/hook/link.mjs makes. */
export type Part = (links: Links, require: unknown, folder: string) => Exports;

/** Runs each part of the hook when it is first needed. */
export function linker(compile: (part: number) => Part, require: unknown, folder: string): Links {
  // A part counts only once it has run to its end, since the time limit may stop it halfway.
  const started: (Exports | undefined)[] = [];
  const links: Links = {
    load(part) {
      started[part] ??= compile(part)(links, require, folder);
      return started[part];
    },
    later: (part, name) =>
      function (...args) {
        return (links.load(part)[name] as Method).apply(this, args);
      },
    laterMethods({ prototype }, keys, places) {
      // They go on an object behind the prototype, since V8 copies a prototype's layout for each key that it gains.
      const behind: Record<string, Method> = Object.create(null);
      keys.forEach((key, index) => {
        behind[key] = function (...args) {
          const [part, name = ""] = places.split(",")[index]?.split(" ") ?? [];
          behind[key] = links.load(Number(part))[name] as Method;
          return behind[key].apply(this, args);
        };
      });
      Object.setPrototypeOf(prototype, Object.setPrototypeOf(behind, Object.getPrototypeOf(prototype)));
    },
  };
  return links;
}
