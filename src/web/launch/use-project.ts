import { useState } from 'react';
import { useShortPath } from '../session/session.ts';
import { useReply } from '../session/use-reply.ts';

/** The props of a FolderField that starts at the project used last. */
export function useProject() {
  const short = useShortPath();
  const recent = useReply('folder.list', {})?.folders.map(({ path }) => short(path)) ?? [];
  const [typed, onChange] = useState<string>();
  return { value: typed ?? recent[0] ?? '~', recent, onChange };
}
