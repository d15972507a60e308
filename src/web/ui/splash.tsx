import type { ReactNode } from 'react';
import logo from './logo.svg';

/** What stands in the middle of a view that has nothing else to show. */
export function Splash({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="splash" aria-label={title}>
      <div className="panel">
        <img src={logo} alt="Skerry" width={40} height={40} />
        <h1>{title}</h1>
        {children}
      </div>
    </section>
  );
}
