import { findProgram, MissingProgramError } from './programs';

const USUAL_PROGRAMS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

export function findChromium(): string {
  const chosen = process.env.CHROMIUM;
  const program = chosen ? findProgram(chosen) : findProgram(...USUAL_PROGRAMS);
  if (program) return program;
  // A mistyped variable is a plain error, so that it never passes for a skipped test run.
  if (chosen) throw new Error(`CHROMIUM is set to ${chosen}, which is not a program.`);
  throw new MissingProgramError(
    'No browser was found. Install Chromium or Google Chrome, or set CHROMIUM to its path.',
  );
}
