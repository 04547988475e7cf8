export { temporalEngine, type EngineOptions } from './temporal/engine.ts';
export { startWorker, type WorkerOptions } from './temporal/start-worker.ts';
