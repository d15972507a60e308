import { useState } from 'react';
import { useWorkspace } from '../session/session.ts';

const HINTS = {
  default: 'Until this browser may show them, the machine that runs Skerry does.',
  denied: 'This browser blocks them, so the machine that runs Skerry shows them. Its site settings can change that.',
};

/** A browser asks for this only after a click. */
export function NotificationPermission() {
  const wanted = useWorkspace(({ settings }) => settings.notifications);
  const [permission, setPermission] = useState('Notification' in window ? Notification.permission : 'denied');
  if (!wanted || permission === 'granted') return null;
  return (
    <div className="setting">
      <div>
        Notifications from this browser
        <small>{HINTS[permission]}</small>
      </div>
      {permission === 'default' && (
        <button className="button" onClick={() => void Notification.requestPermission().then(setPermission)}>
          Allow
        </button>
      )}
    </div>
  );
}
