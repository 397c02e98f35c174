import { defineContract, judge } from "assay-gate";

export const codes = (verdict) => verdict.findings.map(({ code }) => code);

/** Judges outputs against a contract made for the test. */
export function judgeBy(options, defaults = {}) {
  const contract = defineContract({ name: "test", version: 1, ...options });
  return (output, given = {}) => {
    const { references, now, tenant, controls, ...request } = { ...defaults, ...given };
    return judge(contract, { output, ...request }, { references, now, tenant, controls });
  };
}

export const chat = (content, finish_reason = "stop", message = {}) => ({
  id: "chatcmpl-1",
  object: "chat.completion",
  model: "test-model",
  choices: [{ index: 0, finish_reason, message: { role: "assistant", content, ...message } }],
  usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
});

export const toolCall = (id, name, input) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(input) },
});
