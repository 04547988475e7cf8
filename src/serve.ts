export type { ServeOptions } from './serve/options.ts';
export { serve, type Server } from './serve/server.ts';
