// Answers each key with its marker. Always in the same cell, so that a repaint cannot show an earlier one.
import { execFileSync } from 'node:child_process';
import { readSync, writeSync } from 'node:fs';
import { echoOf } from '../markers.js';
import { announce } from './announce.js';

// Raw mode through stty leaves the descriptor blocking, and a blocking read is the quickest.
execFileSync('stty', ['raw', '-echo'], { stdio: 'inherit' });
announce();

const key = Buffer.alloc(1);
while (readSync(0, key) > 0) writeSync(1, `\r${echoOf(key.toString())}`);
