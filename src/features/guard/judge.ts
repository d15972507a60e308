/** From what a tool call would do to a verdict. It is pure but for the world's two questions about paths. */
import { dirname, resolve } from 'node:path';
import type { GuardRule, Judgement } from '../../contract/guard.ts';
import type { Access, Effect, World } from './effects.ts';
import { judgementOf, RULES, type RuleName } from './rules.ts';
import { effectsOf } from './shell/walk.ts';
import { readable } from './text.ts';
import { createZones, isChange, isIn, locate, namesOf } from './zones.ts';

/** A path is absolute, or begins with `~` for the home on the machine where it is judged. */
export type Deed =
  | { type: 'command'; command: string; cwd: string }
  | { type: 'read' | 'write' | 'delete'; path: string };

/** `source` names a rule in a judgement. Only the person's may allow, and they lift an `ask`, never a `deny`. */
export type OwnRule = GuardRule & { source: 'person' | 'repository' };

const ACCESS: Record<string, Access> = { read: 'scan', write: 'write', delete: 'delete' };
const GRAVITY = Object.keys(RULES);

/** Options may come between its words, as in `git -C app push`. */
function begins(words: string[], pattern: string) {
  const [program, ...wanted] = pattern.split(/\s+/);
  const fits = (want?: string, word?: string) => word !== undefined && (want === '*' || want === word);
  if (!fits(program?.toLowerCase(), words[0])) return false;
  let at = 0;
  for (const [index, word] of words.entries()) {
    if (index === 0 || at === wanted.length) continue;
    if (fits(wanted[at], word)) at++;
    else if (!wanted[at]?.startsWith('-') && !word.startsWith('-') && !words[index - 1]?.startsWith('-')) return false;
  }
  return at === wanted.length;
}

export function judge(
  deeds: Deed[],
  world: World,
  { rules = [], roots = [] }: { rules?: OwnRule[]; roots?: string[] } = {},
): Judgement {
  const expanded = (path: string) => path.replace(/^~(?=\/|$)/, () => world.userHome);
  const absolute = (path: string) => resolve(world.project, expanded(path));
  const shown = (path: string) =>
    path.startsWith(`${world.userHome}/`) ? `~${path.slice(world.userHome.length)}` : path;
  // From a project that lies directly in a temporary folder, `..` leads to someone's work, and not to scratch space.
  const climbs = deeds.some((deed) => deed.type === 'command' && /(?<!\.)\.\.(?![.\w])/.test(deed.command));
  const tempFolders = world.tempFolders.filter((folder) => !climbs || folder !== dirname(world.project));
  const ruleFor = createZones({ ...world, tempFolders }, roots.map(absolute));
  const effects = deeds.flatMap((deed): Effect[] =>
    deed.type === 'command'
      ? effectsOf(deed.command, expanded(deed.cwd), world)
      : [{ type: 'access', access: ACCESS[deed.type] ?? 'write', path: expanded(deed.path), whole: false }],
  );

  function applies({ command, path, verdict }: OwnRule, effect: Effect) {
    if (command !== undefined) return begins((effect.type === 'run' ? effect.words : effect.by) ?? [], command);
    if (effect.type !== 'access' || !isChange(effect.access) || !effect.path.startsWith('/')) return false;
    const [changed, zone] = [locate(effect, world), namesOf(world.realPath(absolute(path ?? '')))];
    return isIn(changed, zone) || (verdict !== 'allow' && effect.whole && isIn(zone, changed));
  }

  function aboutOf(effect: Exclude<Effect, { type: 'run' }>, rule: RuleName) {
    if (effect.type === 'finding') return effect.about;
    if (rule === 'unresolved') return `which path ${effect.by?.[0] ?? 'a redirection'} would change`;
    return shown(readable(resolve(effect.path)));
  }

  const found: { rule: RuleName; about: string }[] = [];
  const own = new Set<OwnRule>();
  for (const effect of effects) {
    const matching = rules.filter((rule) => applies(rule, effect));
    for (const rule of matching) if (rule.verdict !== 'allow') own.add(rule);
    if (effect.type === 'run') continue;

    const rule = effect.type === 'finding' ? effect.rule : ruleFor(effect);
    const isLifted = matching.some(({ verdict, source }) => verdict === 'allow' && source === 'person');
    if (!rule || (isLifted && RULES[rule].verdict === 'ask')) continue;
    found.push({ rule, about: aboutOf(effect, rule) });
  }

  const builtIn = found
    .toSorted((a, b) => GRAVITY.indexOf(a.rule) - GRAVITY.indexOf(b.rule))
    .map(({ rule, about }) => judgementOf(rule, about));
  const written = [...own].map(({ verdict, source, command, path, reason = 'Ask the person how to go on.' }) => ({
    verdict,
    rule: source,
    reason: `A rule of the ${source}'s covers ${command === undefined ? path : `\`${command}\``}. ${reason}`,
  }));
  const all: Judgement[] = [...builtIn, ...written];
  return all.find(({ verdict }) => verdict === 'deny') ?? all[0] ?? { verdict: 'allow' };
}
