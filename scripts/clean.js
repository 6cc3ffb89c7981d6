// The compiler leaves the output of a deleted source behind, and it would be packed.
import { rmSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });
