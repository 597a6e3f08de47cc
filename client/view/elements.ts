type Tags = HTMLElementTagNameMap;

/** Makes an element, given its properties or just its class. Strings become text, never markup. */
export function h<Tag extends keyof Tags>(
  tag: Tag,
  properties: string | Partial<Tags[Tag]> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = document.createElement(tag);
  if (typeof properties !== "string") Object.assign(made, properties);
  else if (properties) made.className = properties;
  made.append(...children);
  return made;
}
