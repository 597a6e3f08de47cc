// The Plackett–Luce model of Weng and Lin, "A Bayesian Approximation Method for Online Ranking"
// (JMLR 12, 2011, algorithm 4), with the constants of OpenSkill. The package of that name loads 500
// modules, a fifth of a restart, so it is used only to check this file.

/** What is believed of a player's skill: a normal distribution. */
export interface Skill {
  mu: number;
  sigma: number;
}

export const NEW_SKILL: Skill = { mu: 25, sigma: 25 / 3 };

/** How far one performance strays from the skill. */
const BETA = 25 / 6;
/** How far a skill may have drifted since the last match. */
const TAU = 25 / 300;
/** No match leaves less than this share of a variance. */
const KAPPA = 0.0001;

/** The skills after a match. A lower place is better, and equal places are a tie. */
export function skillsAfter(skills: readonly Skill[], places: readonly number[]): Skill[] {
  const variances = skills.map(({ sigma }) => sigma ** 2 + TAU ** 2);
  const spread = Math.sqrt(variances.reduce((sum, variance) => sum + variance + BETA ** 2, 0));
  const strengths = skills.map(({ mu }) => Math.exp(mu / spread));
  // Each place is a contest among those who did no better.
  const contests = places.map((place) => ({
    place,
    field: strengths.reduce((sum, strength, i) => (places[i] >= place ? sum + strength : sum), 0),
    tied: places.filter((other) => other === place).length,
  }));
  return skills.map(({ mu }, player) => {
    let [surprise, information] = [0, 0];
    for (const [winner, { place, field, tied }] of contests.entries()) {
      if (place > places[player]) continue;
      const chance = strengths[player] / field;
      surprise += (Number(winner === player) - chance) / tied;
      information += (chance * (1 - chance)) / tied;
    }
    const variance = variances[player];
    const kept = 1 - (Math.sqrt(variance) / spread) ** 3 * information;
    return {
      mu: mu + (variance / spread) * surprise,
      sigma: Math.sqrt(variance * Math.max(kept, KAPPA)),
    };
  });
}
