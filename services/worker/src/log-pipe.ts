/** A stage process writes its jobs' log lines to this descriptor, which follows the standard three and the IPC channel. */
export const LOG_FD = 4;

/** The line after a job's last. The outcome travels by another channel, and could otherwise overtake the log. */
export const END_OF_JOB = "\0end of job\0";

/** Begins the last line of a process that has passed its memory cap. Its size in MB and the job's CPU milliseconds follow. */
export const OVER_CAP = "\0over the memory cap\0";
