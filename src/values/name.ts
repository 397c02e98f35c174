/** Of a contract, a rule, a kind of record or a tenant. */
export const NAME_PATTERN = /^[a-z0-9][a-z0-9_-]{0,63}$/i;
