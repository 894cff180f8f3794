// The functions of analytics/statistics.py, for filtered pages. A browser test keeps the two equal.

const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);
const createZeros = (length) => new Array(length).fill(0);

function computeRate(count, total) {
  if (!total) return { count, total, share: null, low: null, high: null };
  const z = settings.intervalZ;
  const center = (count + (z * z) / 2) / (total + z * z);
  const margin = (z * Math.sqrt((count * (total - count)) / total + (z * z) / 4)) / (total + z * z);
  return { count, total, share: count / total, low: Math.max(0, center - margin), high: Math.min(1, center + margin) };
}

const logFactorials = [0];

function computeLogBinomial(total, count) {
  while (logFactorials.length <= total) logFactorials.push(logFactorials.at(-1) + Math.log(logFactorials.length));
  return logFactorials[total] - logFactorials[count] - logFactorials[total - count];
}

function computeLogPValue(count, total, otherCount, otherTotal) {
  if (count * otherTotal <= otherCount * total) return 0;
  const logProbability =
    computeLogBinomial(total, count) +
    computeLogBinomial(otherTotal, otherCount) -
    computeLogBinomial(total + otherTotal, count + otherCount);
  let tail = 1;
  for (let term = 1; term > 1e-15 * tail; count++, otherCount--) {
    term *= ((total - count) * otherCount) / ((count + 1) * (otherTotal - otherCount + 1));
    tail += term;
  }
  return logProbability + Math.log(tail);
}

const isSignificant = (logPValue, testCount) => logPValue < Math.log(settings.familyErrorRate / testCount);

function findChange(counts, totals, seriesCount) {
  const computeRangeRate = (start, end) =>
    computeRate(sumValues(counts.slice(start, end)), sumValues(totals.slice(start, end)));
  const indices = [...totals.keys()].filter((index) => totals[index]);
  let best = { logP: 0 };
  for (let position = 1; position < indices.length; position++) {
    const [before, after] = [computeRangeRate(0, indices[position]), computeRangeRate(indices[position])];
    const [higher, lower] = after.share > before.share ? [after, before] : [before, after];
    const logP = computeLogPValue(higher.count, higher.total, lower.count, lower.total);
    if (logP < best.logP) best = { logP, position, before, after };
  }
  const { logP, position, before, after } = best;
  if (!position || !isSignificant(logP, 2 * (indices.length - 1) * seriesCount)) return null;
  const later = computeRangeRate(indices[Math.floor((position + indices.length) / 2)]);
  const isLasting = (later.share - before.share) / (after.share - before.share) >= 0.5;
  return isLasting ? { periodIndex: indices[position], before, after } : null;
}

// Each observation is [rating, the indices of the predictors that equal 1].
function fitRegression(observations, predictorCount) {
  const size = predictorCount + 1;
  const rows = observations.map(([rating, predictors]) => [rating, [0, ...predictors.map((index) => index + 1)]]);
  const multiply = (matrix, vector) => matrix.map((row) => sumValues(row.map((value, i) => value * vector[i])));
  function computeGram(getWeight) {
    const gram = createZeros(size).map(() => createZeros(size));
    for (const [rating, columns] of rows) {
      const weight = getWeight(rating, columns);
      for (const i of columns) for (const j of columns) gram[i][j] += weight;
    }
    return gram;
  }
  const inverse = invertIndependentColumns(computeGram(() => 1));
  const estimates = multiply(inverse, computeGram((rating) => rating)[0]);
  const residualGram = computeGram((rating, columns) => (rating - sumValues(columns.map((i) => estimates[i]))) ** 2);
  const degreesOfFreedom = rows.length - inverse.filter((row, index) => row[index]).length;
  const intervalT = convertToT(settings.intervalZ, degreesOfFreedom);
  const criticalT = convertToT(settings.criticalZ[predictorCount - 1], degreesOfFreedom);
  const coefficients = inverse.map((row, index) => {
    if (!row[index]) return null;
    const classical = row[index] * residualGram[0][0];
    const robust = multiply([row], multiply(residualGram, row))[0] * rows.length;
    const error = Math.sqrt(Math.max(classical, robust, 1e-12) / degreesOfFreedom);
    const difference = estimates[index];
    const margin = intervalT * error;
    const is_significant = Math.abs(difference) > criticalT * error;
    return { difference, low: difference - margin, high: difference + margin, is_significant };
  });
  return coefficients.slice(1);
}

function invertIndependentColumns(gram) {
  return gram.reduce((matrix, _, index) => {
    const pivot = matrix[index][index];
    const eliminate = (value, i, j) => {
      if (pivot < settings.minPivot) return i === index || j === index ? 0 : value;
      if (i === index) return (j === index ? 1 : value) / pivot;
      return j === index ? -value / pivot : value - (matrix[i][index] * matrix[index][j]) / pivot;
    };
    return matrix.map((row, i) => row.map((value, j) => eliminate(value, i, j)));
  }, gram);
}

const convertToT = (z, degreesOfFreedom) =>
  z + (z ** 3 + z) / (4 * degreesOfFreedom) + (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * degreesOfFreedom ** 2);
