import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readVerdict } from '../../../../src/formats/org-chart/policy/verdict.ts';

test.each([
  ['VERDICT: approve\nCONFIDENCE: 0.75', 'approve', 0.75],
  ['VERDICT: approve', 'approve', 0.9],
  ['VERDICT: revise\nCONFIDENCE: 0.95', 'revise', 0.6],
  ['VERDICT: revise\nCONFIDENCE: 0.2', 'revise', 0.2],
  ['VERDICT: revise', 'revise', 0.5],
  ['VERDICT: reject\nCONFIDENCE: 0.95', 'reject', 0.3],
  ['VERDICT: reject\nCONFIDENCE: 0', 'reject', 0],
  ['VERDICT: reject', 'reject', 0.1],
  ['CONFIDENCE: .45', null, 0.45],
  ['Looks fine.', null, null],
  ['verdict: Accept', 'approve', 0.9],
  ['VERDICT: approve\nCONFIDENCE: 1\nOn reflection:\nVERDICT: reject\nCONFIDENCE: 0.2', 'reject', 0.2],
  ['CONFIDENCE: 7', null, 1],
  ['CONFIDENCE: -2', null, 0],
  ['**VERDICT:** approve\r\n**CONFIDENCE:** 0.8.', 'approve', 0.8],
  ['- **Verdict**: `REJECTED`\n- _Confidence_: **0.25**', 'reject', 0.25],
  ['## Verdict: ✅ Approved', 'approve', 0.9],
  ['> VERDICT: revised', 'revise', 0.5],
  ['{"verdict": "reject", "confidence": 0.2}', 'reject', 0.2],
  ['CONFIDENCE: 40%', null, 0.4],
  ['CONFIDENCE: 4/10', null, 0.4],
  ['CONFIDENCE: 0,4', null, 0.4],
  ['VERDICT: approve|revise|reject\nCONFIDENCE: <0..1>', null, null],
  ['VERDICT: not approved', null, null],
  ['VERDICT: acceptable only after a rewrite', null, null],
])('%j is %s with the score %s', (text, verdict, score) => {
  expect(readVerdict(text)).toMatchObject({ verdict, score });
});

test('the feedback lacks the lines that hold nothing else', () => {
  const text = 'Rename a_b.\nMy confidence: 0.5 at best.\n**VERDICT:** revise\nCONFIDENCE: 0.5';
  expect(readVerdict(text).feedback).toBe('Rename a_b.\nMy confidence: 0.5 at best.');
});

test('nothing before the closing lines changes them', () => {
  const property = fc.property(fc.string(), fc.integer({ min: 0, max: 100 }), (text, percent) => {
    const { score } = readVerdict(`${text}\nVERDICT: reject\nCONFIDENCE: ${percent / 100}`);
    expect(score).toBe(Math.min(percent / 100, 0.3));
  });
  fc.assert(property, { seed: 1 });
});
