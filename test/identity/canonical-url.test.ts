import { describe, expect, it } from 'vitest';
import { identifyName } from '../../src/identity/subject.js';

const canonical = (url) => identifyName(url).subject;

describe('a canonical URL', () => {
  it.each([
    ['HTTP://user:secret@WWW.Example.com.:80/Post/', 'example.com/Post'],
    ['https://example.com/docs/index.html', 'example.com/docs'],
    ['https://example.com/a?utm_source=x&b=2&fbclid=y&a=1', 'example.com/a?a=1&b=2'],
    ['https://example.com/a?id=1&amp;utm_medium=rss&amp;page=2', 'example.com/a?id=1&page=2'],
    ['https://example.com/?ref=producthunt', 'example.com'],
    ['https://example.com/a?ref=blog.example.org', 'example.com/a'],
    ['https://example.com/why-we-left-the-cloud?source=home&ref=sidebar', 'example.com/why-we-left-the-cloud'],
    [
      'https://blog.example.com/hello-3f8615519c61?sk=4d0b&source=friends_link#.dz7q4',
      'blog.example.com/hello-3f8615519c61',
    ],
    ['https://example.com/%7euser/caf%c3%a9_%28x%29/a%2fb', 'example.com/~user/café_(x)/a%2Fb'],
    ['https://example.com/s?q=a%20b&tag%5B%5D=x%2Fy', 'example.com/s?q=a+b&tag[]=x/y'],
    ['https://example.com/100%', 'example.com/100%25'],
    ['https://example.com/a%E2%80%AEb%1B', 'example.com/a%E2%80%AEb%1B'],
    ['https://Bücher.example/a', 'xn--bcher-kva.example/a'],
    ['https://example.com/post#comments', 'example.com/post'],
    ['https://example.com/post#section-2.1', 'example.com/post'],
    ['https://example.com/post#:~:text=hello', 'example.com/post'],
    ['https://example.com/post#xtor=RSS-1', 'example.com/post'],
    ['https://example.com/#/', 'example.com'],
    ['https://m.example.com/post', 'example.com/post'],
    ['https://amp.abc.com/why-we-left-the-cloud/amp/?amp=1', 'abc.com/why-we-left-the-cloud'],
    ['https://de.m.wikipedia.org/wiki/Schleuse', 'de.wikipedia.org/wiki/Schleuse'],
    ['https://youtu.be/aBc-123_xyz?si=1&t=30', 'youtube.com/watch?v=aBc-123_xyz'],
    ['https://m.youtube.com/watch?list=PL1&v=aBc-123_xyz', 'youtube.com/watch?v=aBc-123_xyz'],
    ['https://www.youtube.com/shorts/aBc-123_xyz', 'youtube.com/watch?v=aBc-123_xyz'],
    ['https://arxiv.org/pdf/2101.00001v2.pdf', 'arxiv.org/abs/2101.00001'],
    ['https://x.com/Acme/status/12?s=20', 'twitter.com/acme/status/12'],
    ['https://old.reddit.com/r/Rust/comments/abc/a_headline/', 'reddit.com/r/rust/comments/abc'],
  ])('of %s is %s', (url, expected) => {
    expect(canonical(url)).toBe(expected);
  });

  it.each([
    ['news.example.com/item?id=1', 'news.example.com/item?id=2'],
    ['youtube.com/watch?v=abc', 'youtube.com/watch?v=ABC'],
    ['youtube.com/playlist?list=1', 'youtube.com/playlist?list=2'],
    ['youtube.com/embed/videoseries?list=1', 'youtube.com/embed/videoseries?list=2'],
    ['example.com/#/one', 'example.com/#/two'],
    ['example.com/#!one', 'example.com/#!two'],
    ['example.com/sheet#gid=1', 'example.com/sheet#gid=2'],
    ['example.com/news#v1.2', 'example.com/news#v1.3'],
    ['example.com/changelog#dark-mode', 'example.com/changelog#exports'],
    ['example.com/Page', 'example.com/page'],
    ['example.com/a/b', 'example.com/a%2Fb'],
    ['example.com/a/b', 'example.com/a//b'],
    ['example.com/?a=1&b=2', 'example.com/?a=1%26b=2'],
    ['example.com/?q=c+', 'example.com/?q=c%2B'],
    ['example.com/route?stop=a&stop=b', 'example.com/route?stop=b&stop=a'],
    ['example.com/file?ref=main', 'example.com/file?ref=next'],
    ['example.com/my-very-own-repo?ref=v1', 'example.com/my-very-own-repo?ref=v2'],
    ['example.com/report?source=reddit', 'example.com/report?source=twitter'],
    ['example.com/free-live-rate-converter?from=usd', 'example.com/free-live-rate-converter?from=eur'],
    ['example.com/tags/amp', 'example.com/tags'],
    ['example.com/index.php?p=1', 'example.com/?p=1'],
    ['example.com:8080', 'example.com:8081'],
    ['amp.example.com', 'example.com'],
    ['amp.com.au/about', 'm.com.au/about'],
    ['journal.example/doi/77', 'bone.journal.example/doi/77'],
    ['github.com/acme/amp', 'github.com/acme'],
    ['reddit.com/r/a/comments/b/c/one', 'reddit.com/r/a/comments/b/c/two'],
  ])('keeps %s apart from %s', (a, b) => {
    expect(canonical(a)).not.toBe(canonical(b));
  });
});
