export function prompts(greeting: string): AsyncGenerator<string>;
