import { ImagePlus, Trash2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { MAX_PICTURE_BYTES } from '../../contract/limits.ts';
import { useSession, useWorkspace } from '../session/session.ts';
import { base64Of } from '../ui/base64.ts';
import { IconButton } from '../ui/icon-button.tsx';

/** The picture has no address of its own: it comes over the signed-in socket, and is only ever shown as an image. */
export function Picture() {
  const { attempt, toasts } = useSession();
  const pictureId = useWorkspace(({ home }) => home.pictureId);
  const [source, setSource] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const choose = () => input.current?.click();

  useEffect(() => {
    if (pictureId)
      void attempt('home.picture', {}).then((found) =>
        setSource(found && `data:${found.mimeType};base64,${found.data}`),
      );
  }, [attempt, pictureId]);

  async function upload(file: File) {
    if (file.size <= MAX_PICTURE_BYTES) await attempt('home.upload', { data: await base64Of(file) });
    else
      toasts.add({ description: `${file.name} is over ${MAX_PICTURE_BYTES / 2 ** 20} MB. Choose a smaller picture.` });
  }

  return (
    <div className="picture">
      <input
        ref={input}
        hidden
        type="file"
        accept="image/png,image/jpeg,image/gif,image/webp"
        onChange={({ target }) => {
          if (target.files?.[0]) void upload(target.files[0]);
          target.value = '';
        }}
      />
      {pictureId ? (
        <>
          {source && <img src={source} alt="Your own" />}
          <div className="panel">
            <IconButton icon={ImagePlus} label="Replace the picture" onClick={choose} />
            <IconButton icon={Trash2} label="Delete the picture" onClick={() => void attempt('home.upload', {})} />
          </div>
        </>
      ) : (
        <button className="picture-empty" onClick={choose}>
          <ImagePlus size={16} /> Choose a picture
        </button>
      )}
    </div>
  );
}
