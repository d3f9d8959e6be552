import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Loads the dashboard's bundle under a policy that allows nothing else. `home` decides the background. */
export function loadDashboard(webview: vscode.Webview, extensionUri: vscode.Uri, home: 'panel' | 'tab'): void {
  const dist = vscode.Uri.joinPath(extensionUri, 'dist');
  const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const nonce = randomUUID();
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en" class="${home}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<meta property="csp-nonce" content="${nonce}">
<title>robustlint dashboard</title>
<link rel="stylesheet" nonce="${nonce}" href="${address('webview.css')}">
</head>
<body><script nonce="${nonce}" src="${address('webview.js')}"></script></body>
</html>`;
}
