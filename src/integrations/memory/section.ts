/** Matches a `##` section of a task file, with its text as the first group. */
export function sectionNamed(heading: string): RegExp {
  return new RegExp(`^## +${heading}[ \\t:]*$([\\s\\S]*?)(?=^## |(?![\\s\\S]))`, 'gim');
}
