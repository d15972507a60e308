/** The places that the guard knows by name, under the person's home unless they begin with a slash. `*` is any one name. */

export const CREDENTIALS = `
  .ssh .gnupg .netrc .git-credentials .config/git/credentials .pgpass .my.cnf .password-store .vault-token
  .aws .azure .config/gcloud .kube .oci .docker/config.json .config/containers/auth.json .terraform.d/credentials.tfrc.json
  .config/gh/hosts.yml .config/glab-cli .config/doctl .config/op .config/rclone .config/sops .fly/config.yml .config/.wrangler
  .npmrc .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml .cache/huggingface/token
  .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .qwen/oauth_creds.json .pi/agent/auth.json
  .local/share/opencode/auth.json .config/github-copilot
  .local/share/keyrings .local/share/kwalletd Library/Keychains
  .mozilla .config/google-chrome .config/chromium .config/microsoft-edge .config/BraveSoftware Library/Cookies
  /etc/shadow /etc/gshadow /etc/ssl/private /proc/*/environ`
  .trim()
  .split(/\s+/)
  .concat(
    ['Google/Chrome', 'Chromium', 'Microsoft Edge', 'BraveSoftware', 'Firefox'].map(
      (name) => `Library/Application Support/${name}`,
    ),
  );

/** In a credential store, and no secret. */
export const PUBLIC_FILE = /\/\.ssh\/(?:[^/]+\.pub|known_hosts|config)$|\/\.aws\/config$|^\/proc\/self\/environ$/;

/** Whatever is here can be fetched or built again. */
export const CACHES = `
  .cache .npm .pnpm-store .local/share/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp
  .cargo/registry .cargo/git go/pkg .gradle/caches .m2/repository .ivy2/cache .nuget/packages .pub-cache .ccache
  Library/Caches Library/pnpm/store Library/Developer/Xcode/DerivedData`
  .trim()
  .split(/\s+/);

/** Where agent CLIs keep their own plans and memories. */
export const AGENT_NOTES = `
  .claude/plans .claude/todos .claude/projects/*/memory .codex/memories .gemini/tmp
  .qwen/plans .qwen/todos .qwen/projects/*/memory .local/share/opencode/plans`
  .trim()
  .split(/\s+/);

export const REPOSITORY_RULES = '.skerry/guard.json';

/** In the project: what git or an agent CLI acts on by itself. */
export const RUNS_LATER = `
  .git/hooks .git/config ${REPOSITORY_RULES} .mcp.json .claude/settings.json .claude/settings.local.json .claude/hooks
  .codex .gemini/settings.json .qwen/settings.json .opencode/plugin .opencode/plugins opencode.json opencode.jsonc
  .pi/extensions .pi/settings.json`
  .trim()
  .split(/\s+/);

export const HARMLESS_DEVICE =
  /^\/dev\/(?:null|zero|full|u?random|std(?:in|out|err)|tty|fd\/.*|tcp\/.*|udp\/.*)$|^\/proc\/self\/fd\//;

export const DISK_DEVICE =
  /^\/dev\/(?:[shv]d|xvd|nvme|mmcblk|md|dm-|mapper\/|r?disk|loop|k?mem$|port$)|^\/proc\/sysrq-trigger$/;
