export const measureScale = async () => ({});
