export const DEFAULT_ORG = 'default';
