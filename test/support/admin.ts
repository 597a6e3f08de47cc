export const ADMIN = { adminPort: 0, adminPassword: "correct horse" };

export const basic = (password: string, user = "admin") => ({
  authorization: `Basic ${btoa(`${user}:${password}`)}`,
});

/** The admin port, as an operator's script uses it. */
export function adminAt(url: string) {
  const headers = basic(ADMIN.adminPassword);
  const get = (path: string, more = {}) => fetch(url + path, { headers: { ...headers, ...more } });
  return {
    get,
    text: async (path: string) => (await get(path)).text(),
    json: async (path: string): Promise<any> => (await get(path)).json(),
    act: (action: string, body: unknown, more = {}) =>
      fetch(`${url}/actions/${action}`, {
        method: "POST",
        headers: { ...headers, "content-type": "application/json", ...more },
        body: JSON.stringify(body),
      }),
  };
}
