// The little of Node.js that the starter uses. Node's own types are only on npm.

declare module "node:readline" {
  export function createInterface(options: { input: typeof process.stdin }): {
    on(event: "line", listener: (line: string) => void): void;
  };
}

declare const process: { stdin: { readable: boolean } };
declare const console: { log(text: string): void; error(text: string): void };
