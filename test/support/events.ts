export const eventOf = ({ model = "m", minute = Math.floor(Date.now() / 60_000) * 60_000, ...more } = {}) => ({
  id: crypto.randomUUID(),
  tenant: "acme",
  contract: "any-json",
  series: { version: 1, hash: "h", model, promptVersion: "", synthetic: false },
  minute,
  counts: { "decision|PASS": 1 },
  fields: {},
  history: {},
  learning: {},
  samples: [],
  ...more,
});
