const vscode = require('vscode');

/** @returns {import('../../api/sextant').SextantApi} */
const sextant = () => vscode.extensions.getExtension('sextant.sextant').exports;

exports.activate = (context) => {
  context.subscriptions.push(vscode.commands.registerCommand('sample.outline', outline));
};

// SCons build files are Python, under a name that no built-in server claims.
async function outline() {
  await sextant().addServer('scons', {
    command: 'pyright-langserver',
    args: ['--stdio'],
    extensionToLanguage: { SConstruct: 'python' },
  });
  const answer = await sextant().query({ operation: 'documentSymbol', filePath: 'SConstruct' });
  await sextant().removeServer('scons');
  return answer;
}
