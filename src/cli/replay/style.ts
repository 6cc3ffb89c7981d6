export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --panel: #fff; --ink: #1b2330; --soft: #5b6676; --line: #dfe3e9; --link: #1d5fc4;
  --bad: #b42328; --good: #17703f;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --panel: #1a2029; --ink: #e6eaf0; --soft: #9aa6b6; --line: #2e3744; --link: #83b4ff;
    --bad: #ff8c8c; --good: #6fd39b;
  }
}
.s0 { color: #8d98a7 } .s1 { color: #3580e8 } .s2 { color: #e08a1e } .s3 { color: #23a384 }
.s4 { color: #b567d6 } .s5 { color: #df5a72 } .s6 { color: #98a42a }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
main { max-width: 968px; margin: 0 auto; padding: 36px 20px 64px }
h1 { margin: 0; font-size: 26px; line-height: 1.25; overflow-wrap: anywhere }
h2 { margin: 0 0 12px; font-size: 17px; overflow-wrap: anywhere }
h3 { margin: 22px 0 4px; font-size: 15px }
h2 + h3 { margin-top: 0 }
p { margin: 6px 0; overflow-wrap: anywhere }
a { color: var(--link); text-decoration: none } a:hover { text-decoration: underline }
code { font: 13px ui-monospace, monospace; overflow-wrap: anywhere }
small, .soft { color: var(--soft) } .bad { color: var(--bad) } .good { color: var(--good) }
.summary { margin-top: 14px; font-size: 17px }
section, .tiles li { background: var(--panel); border: 1px solid var(--line); border-radius: 10px }
section { margin-top: 16px; padding: 20px 24px; overflow-x: auto }
ul { margin: 0; padding: 0; list-style: none }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 16px; margin-top: 20px }
.tiles li { padding: 14px 18px } .tiles b { display: block; font-size: 28px; line-height: 1.3 }
.legend { display: flex; flex-wrap: wrap; gap: 4px 18px; margin-bottom: 14px; color: var(--soft); font-size: 13px }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px; background: currentColor }
svg { display: block; width: 100%; min-width: 600px }
svg text { fill: var(--soft); font-size: 12px } svg .label { fill: var(--ink); font-size: 13px }
svg rect { fill: currentColor } svg line { stroke: var(--line) }
svg polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 4px 0 4px 20px; text-align: right } td { white-space: nowrap }
th:first-child { padding-left: 0; text-align: left }
thead th { color: var(--soft); font-size: 13px } tbody { border-top: 1px solid var(--line) }
tbody th { font-weight: 600 } tr.part th { padding-left: 16px; color: var(--soft); font-weight: 400 }
.examples li { padding: 8px 0; border-top: 1px solid var(--line); overflow-wrap: anywhere }
.examples small { display: block; font-size: 13px }
`;
