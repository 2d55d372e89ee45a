import { writeFileSync } from 'node:fs';
import { generatedFiles } from './generated-files';

void generatedFiles().then((files) => files.forEach((content, file) => writeFileSync(file, content)));
