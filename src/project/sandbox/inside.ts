const DIR = '/run/crew';

/** What commands find in every sandbox. Each has a loopback of its own, so the ports are always free. */
export const INSIDE = {
  proxyPort: 19_431,
  /** Where the `crew` command reaches the server, as the sandbox's member. */
  serverPort: 19_432,
  certificates: `${DIR}/certificates.pem`,
  gitConfig: `${DIR}/gitconfig`,
  /** The repository's objects, read-only. */
  objects: `${DIR}/objects`,
};
