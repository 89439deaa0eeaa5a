// Counts tokens, for the budget of what crew adds to a worker's request.
import { Tiktoken } from 'js-tiktoken/lite';
import o200k from 'js-tiktoken/ranks/o200k_base';

export const WORKER_BUDGET = 1200;

const encoding = new Tiktoken(o200k);

export const tokensIn = (text) => encoding.encode(text, 'all').length;
