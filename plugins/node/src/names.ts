/** `name`, or else the first of `name (2)`, `name (3)`… that isn't taken. The result is added to `taken`. */
export function claimName(name: string, taken: Set<string>): string {
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name} (${count})`;
  taken.add(free);
  return free;
}
