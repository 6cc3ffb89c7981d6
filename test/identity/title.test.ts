import { describe, expect, it } from 'vitest';
import { identifyName } from '../../src/identity/subject.js';
import { mayMerge, titleOf } from '../../src/identity/title.js';

function verdict(a, b, whereA = 'a.example', whereB = 'b.example') {
  const stored = titleOf(a, identifyName(whereA));
  const fresh = titleOf(b, identifyName(whereB));
  expect(mayMerge(fresh, stored, 3)).toBe(mayMerge(stored, fresh, 3));
  return mayMerge(fresh, stored, 3);
}
const story = (ending) => `Building fast parsers ${ending}`;

describe('the title guards', () => {
  it('keep apart titles of under three words', () => {
    expect(verdict('The weekly update', 'The weekly update')).toBe(false);
    expect(verdict('The weekly product update', 'The weekly product update')).toBe(true);
  });

  it.each([
    ['Part 2', 'Part III'],
    ['Part I', 'Part II'],
    ['part one', 'part two'],
    ['Appendix A', 'Appendix B'],
    ['1 of 2', '2 of 2'],
    ['', 'Part 2'],
    ['2020', '2020, day 3'],
    ['1.50', '1.51'],
    ['1.5', '1.50'],
    ['v1.2', 'v2.1'],
    ['IV', 'V'],
    ['(2019)', '(2020)'],
    ['2021-01-02', '2021-02-01'],
    ['in 2021, 5 tips', 'in 2021, 7 tips'],
    ['第二章', '第三章'],
    ['', 'часть 2'],
    ['٢', '٣'],
  ])('keep "… %s" apart from "… %s"', (a, b) => {
    expect(verdict(story(a), story(b))).toBe(false);
  });

  it.each([
    ['Part 2', 'Pt. II'],
    ['part two', 'Part 02'],
    ['', 'Part 1'],
    ['', '(2019)'],
    ['3.9', '3.9 (2020)'],
    ['v2.0', '2'],
    ['1,000 times', '1000 times'],
    ['ten ways', '10 ways'],
    ['２', '2'],
    ['as I did in 2020', 'in 2020, 3 ways'],
    ['vià 2', '2 3'],
    ['', 'the day I quit'],
  ])('see no conflict between "… %s" and "… %s"', (a, b) => {
    expect(verdict(story(a), story(b))).toBe(true);
  });

  it('keep apart what belongs to different repos', () => {
    expect(verdict(story(''), story(''), 'acme/widget', 'github.com/acme/gadget/issues/1')).toBe(false);
    expect(verdict(story(''), story(''), 'acme/widget', 'github.com/acme/widget/issues/1')).toBe(true);
    expect(verdict(story(''), story(''), 'acme/widget', 'blog.example')).toBe(true);
  });

  it.each([
    ['on Windows', 'on Linux'],
    ['in Go', 'in C'],
    ['in C#', 'in C++'],
    ['with Widget 6', 'with Widget Mobile'],
  ])('keep "… %s" apart from "… %s" only on one host', (a, b) => {
    expect(verdict(story(a), story(b), 'a.example/1', 'www.a.example/2')).toBe(false);
    expect(verdict(story(a), story(b), 'youtu.be/1', 'youtube.com/watch?v=2')).toBe(false);
    expect(verdict(story(a), story(b))).toBe(true);
  });

  it('let a title on one host merge with a longer form of itself', () => {
    expect(verdict(story('in Go'), story('with Go [video]'), 'a.example/1', 'a.example/2')).toBe(true);
  });
});
