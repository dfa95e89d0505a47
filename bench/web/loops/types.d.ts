import type { Elements, Job, Numbers } from '../../types.js';

/** Does the set-up that a program would do once, and gives the timed call, if it suits the job. */
export type Loop = (job: Job) => ((data: Elements) => Numbers[]) | undefined;

/** The rival ways of writing each operator. */
export type Loops = Record<string, Loop[]>;

export type Combine = (a: number, b: number) => number;
