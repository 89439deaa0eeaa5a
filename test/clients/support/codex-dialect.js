/** What aimock lacks of the Responses API: tools in a namespace, and Codex's `exec`, whose input is a script. */
export const codexDialect = {
  rewrite: (event) =>
    event.replace(
      /^data: (.*)$/m,
      (_, json) => `data: ${JSON.stringify(JSON.parse(json, (_, value) => itemOf(value)))}`,
    ),
  toolResult: ({ input }) => input.findLast(({ type }) => type?.endsWith('_call_output'))?.output,
};

function itemOf(item) {
  if (item?.type !== 'function_call') return item;
  const { arguments: json, ...call } = item;
  if (item.name === 'exec') return { ...call, type: 'custom_tool_call', input: json && JSON.parse(json) };
  const [namespace, name] = item.name.split('.');
  return name ? { ...item, namespace, name } : item;
}
