/**
 * For tests of scale: a shell script in Claude Code's place, which sends that CLI's signals through the real hook program.
 * It notes in its folder's `ledger` each word of the form `m-1` that it is given. For one like `ask-1` it asks permission,
 * on `wait-1` it works until a key comes, and notes when that was, and on `limit-1` it meets a usage limit.
 */
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, type Sandbox } from './sandbox.ts';

const SCRIPT = String.raw`#!/bin/bash
signal() { node "${ROOT}/dist/hook.cjs" <<< '{"session_id":"s","hook_event_name":"'$1'"'$2'}'; }
limited() {
  signal Status ',"context_window":{},"cost":{},"rate_limits":{"five_hour":{"used_percentage":100,"resets_at":'$((EPOCHSECONDS + 60))'}}'
  signal StopFailure ',"error":"rate_limit"'
}
take() {
  [[ $1 =~ (m|ask|step|wait|limit)-[0-9]+ ]] && word=$BASH_REMATCH || word=
  echo "got $word" >> ledger
  signal UserPromptSubmit
  [[ $word == wait-* ]] && read -rn 1 && echo "stopped $EPOCHREALTIME" >> ledger
  [[ $word == ask-* ]] && [[ $(signal PermissionRequest ',"tool_name":"Bash","tool_input":{"command":"touch '$word'"}') == *allow* ]] &&
    echo "allowed $word" >> ledger
  [[ $word == limit-* ]] && limited && return
  signal Stop ',"last_assistant_message":"'$word'"'
  printf '\r\nDone with %s\r\n' "$word"
}
stty -echo
signal SessionStart ',"source":"resume","transcript_path":"'$PWD/$SKERRY_TERMINAL.jsonl'"'
[[ " $* " == *" -- "* ]] && take "${'$'}{!#}"
while IFS= read -r line; do take "$line"; done
`;

export function installLightAgent({ bin }: Sandbox) {
  // It may be a link to the real one.
  rmSync(join(bin, 'claude'), { force: true });
  writeFileSync(join(bin, 'claude'), SCRIPT, { mode: 0o755 });
}
