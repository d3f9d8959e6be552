// The entry of each thread in the pool.
import { parentPort } from 'node:worker_threads';
import { MODEL_JOBS } from '../model/jobs';
import { serveJobs } from '../parallel/pool';
import { TABLE_JOBS } from '../table/jobs';

if (parentPort) serveJobs(parentPort, [...TABLE_JOBS, ...MODEL_JOBS]);
