import { describe, expect, it } from 'vitest';
import { jaccard, wordsOf } from '../../src/identity/words.js';

describe('the words of a title', () => {
  it.each([
    ['are folded and distinct', 'Rust, RUST and the rust-lang of 2021', 'rust lang 2021'],
    ['keep C++ apart from C', 'C++ beats C in snake_case', 'c++ beats snake case'],
    ['ignore width, style and ligatures', 'Ｒｕｓｔ 𝗪𝗠𝗥 ﬁles Widget™', 'rust wmr files widget'],
    ['ignore how an accent is encoded', 'Cafe\u0301 café', 'café'],
    ['ignore invisible characters and emoji', 'data\u00adbase 🚀 ❤️ rocks', 'database rocks'],
    ['fold beyond lower case', 'Straße STRASSE İSTANBUL ΟΔΟΣ οδος', 'strasse istanbul οδοσ'],
    ['may be Cyrillic', 'Новый релиз на Rust', 'новый релиз rust'],
    ['keep their vowel signs', 'हिन्दी समाचार', 'हिन्दी समाचार'],
    ['may have two Korean syllables', '삼성 새 스마트폰 출시', '삼성 스마트폰 출시'],
    ['are pairs in Chinese', '用Rust写数据库，很快', 'rust 写数 数据 据库 很快'],
    ['are pairs in Japanese', 'サーバーの話', 'サー ーバ バー ーの の話'],
    ['are pairs in Thai', 'ข่าวดี', 'ข่า าว วดี'],
  ])('%s', (_, title, words) => {
    expect(wordsOf(title)).toEqual(words.split(' '));
  });

  it('ignore a pile of combining marks', () => {
    expect(wordsOf(`glitch${'\u0301\u0323'.repeat(50_000)} art`)).toEqual(['glitch', 'art']);
  });

  it('are the same whether or not the title has a character beyond ASCII', () => {
    const title = "Don't use C++17, F# or node.js 1.50 for x86_64";
    expect(wordsOf(`${title} —`)).toEqual(wordsOf(title));
  });
});

describe('Jaccard similarity', () => {
  it('is the shared words over all words', () => {
    expect(jaccard(['a', 'b', 'c'], ['c', 'b', 'd'])).toBe(0.5);
  });

  it('is 0 when there are no words', () => {
    expect([jaccard([], []), jaccard(['a'], [])]).toEqual([0, 0]);
  });
});
