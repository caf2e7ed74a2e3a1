/**
 * The answer to a prompt on OpenAI's chat wire, or the status of an error. Like an SDK, it defaults to the environment.
 * @param {string} prompt
 * @returns {Promise<string | number>}
 */
export async function ask(prompt, host = process.env.OPENAI_BASE_URL) {
  const response = await fetch(`${host}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: "gpt-5-mini", messages: [{ role: "user", content: prompt }] }),
  });
  const body = await response.text();
  return response.ok ? JSON.parse(body).choices[0].message.content : response.status;
}
