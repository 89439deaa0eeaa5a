/** For each category, its choices and the packages or files that show each choice. The first match wins. */
export type Evidence = Record<string, Record<string, string[]>>;

export const BY_PACKAGE = {
  framework: {
    'Next.js': ['next'],
    Nuxt: ['nuxt'],
    React: ['react'],
    Vue: ['vue'],
    SvelteKit: ['@sveltejs/kit'],
    Svelte: ['svelte'],
    Express: ['express'],
  },
  styling: { TailwindCSS: ['tailwindcss'] },
  motion: { 'Framer Motion': ['framer-motion'] },
  database: {
    Supabase: ['@supabase/supabase-js'],
    Prisma: ['prisma', '@prisma/client'],
    Drizzle: ['drizzle-orm'],
    MongoDB: ['mongoose'],
  },
  auth: {
    NextAuth: ['next-auth', '@auth/core'],
    'Supabase Auth': ['@supabase/auth-helpers-nextjs', '@supabase/ssr'],
    'Firebase Auth': ['firebase'],
  },
  payments: { Stripe: ['stripe'], Paddle: ['@paddle/paddle-js'], 'Toss Payments': ['@tosspayments/payment-sdk'] },
  ai: { OpenAI: ['openai'], Anthropic: ['@anthropic-ai/sdk'], 'Google AI': ['@google/generative-ai'] },
  i18n: {
    'next-intl': ['next-intl'],
    i18next: ['i18next'],
    'react-intl': ['react-intl'],
    'next-i18next': ['next-i18next'],
  },
} satisfies Evidence;

export const BY_FILE = {
  deploy: {
    Vercel: ['vercel.json', '.vercel'],
    Netlify: ['netlify.toml'],
    'Fly.io': ['fly.toml'],
    Docker: ['Dockerfile'],
  },
} satisfies Evidence;

/** The files that show languages other than JavaScript and TypeScript. A repository may have several languages. */
export const LANGUAGES = {
  Rust: ['Cargo.toml'],
  Go: ['go.mod'],
  Python: ['pyproject.toml', 'setup.py', 'requirements.txt'],
  Ruby: ['Gemfile'],
  PHP: ['composer.json'],
};

export const LOCALE_DIRS = ['src/i18n/dictionaries', 'src/locales', 'locales', 'messages', 'public/locales'];
