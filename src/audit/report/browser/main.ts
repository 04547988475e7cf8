import { centreGraph, listenToReport } from './interact.ts';

listenToReport();
centreGraph();
