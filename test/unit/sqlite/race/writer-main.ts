import { writeSync } from 'node:fs';
import { type HabitName, HABITS } from './habits';

const [habit, path, testProcess] = process.argv.slice(2) as [HabitName, string, string];
const step = HABITS[habit](path);
writeSync(process.stdout.fd, 'ready');

// Signal 0 throws once the test's process is gone, so a writer never outlives it.
while (process.kill(Number(testProcess), 0)) step();
