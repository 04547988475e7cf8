// The questions, and the plans expected of them, are model-written.

const FEMALE = 'filter sex == "FEMALE"';
const BOTH_SEXES = 'filter is_in(sex, ["MALE", "FEMALE"])';
const MASS = 'mean(body_mass_g)';
const SALES = 'sum([Sales (USD)])';
const spelt = (column) => (/^\w+$/.test(column) ? column : `[${column}]`);
const days = (column, from, until) =>
  `filter ${spelt(column)} >= date("${from}") and ${spelt(column)} < date("${until}")`;
const top = (column, end = 'max') => `top_n ${column} 1${end === 'min' ? ' smallest' : ''}`;

/** Table, then question, then the outline of its plan. */
export const PLANS = {
  penguins: {
    'Describe the data': 'summary all',
    'Can you give me a summary of this dataset?': 'summary all',
    'Tell me about the penguins': 'summary all',
    "What's in this file?": 'summary all',
    'What columns are there?': 'summary all',
    'summarise body mass and flipper length': 'summary body_mass_g, flipper_length_mm',
    'What is the distribution of body mass for Gentoo penguins?':
      'filter species == "Gentoo" | summary body_mass_g',
    'describe mass by sex':
      'count(body_mass_g), mean(body_mass_g), sd(body_mass_g), min(body_mass_g), median(body_mass_g), max(body_mass_g) by sex',
    'Show me the first 5 rows': 'preview 5',
    'show 20 rows': 'preview 20',
    'Which penguins have a body mass over 6000?': 'filter body_mass_g > 6000',
    'show rows where sex is missing': 'filter is_missing(sex)',
    'How many rows are there?': 'count()',
    'How many penguins?': 'count()',
    'how many penguins on each island': 'count() by island',
    'How many species are there?': 'count_distinct(species)',
    'How many different species are on Dream?': 'filter island == "Dream" | count_distinct(species)',
    'How many penguins of each species are on each island?': 'count() by species, island',
    'Which species are on Biscoe?': 'filter island == "Biscoe" | count() by species',
    'count by species and sex': 'count() by species, sex',
    'How many males and females are there?': `${BOTH_SEXES} | count() by sex`,
    'How many penguins are not male?': 'filter not (sex == "MALE") | count()',
    'How many missing values are in sex?': 'count_if(is_missing(sex))',
    'How many penguins have missing body mass?': 'filter is_missing(body_mass_g) | count()',
    'average body mass by species and sex': `${MASS} by species, sex`,
    'AVERAGE BODY_MASS_G BY SPECIES': `${MASS} by species`,
    'For each island, what is the mean bodyMass?': `${MASS} by island`,
    'What is the average body mass in grams?': MASS,
    'How much do Gentoo penguins weigh on average?': `filter species == "Gentoo" | ${MASS}`,
    'mean and standard deviation of flipper length per species':
      'mean(flipper_length_mm), sd(flipper_length_mm) by species',
    'min mass, max mass and the number of penguins by island':
      'min(body_mass_g), max(body_mass_g), count() by island',
    'median culmen length and culmen depth': 'median(culmen_length_mm), median(culmen_depth_mm)',
    'What is the 90th percentile of body mass?': 'quantile(body_mass_g, 0.9)',
    'body mass by species': `${MASS} by species`,
    'average body mass for females': `${FEMALE} | ${MASS}`,
    'average weight of female Adelie penguins on Biscoe island': `filter (sex == "FEMALE") and (species == "Adelie") and (island == "Biscoe") | ${MASS}`,
    'average body mass by island excluding Adelie': `filter not (species == "Adelie") | ${MASS} by island`,
    'average body mass excluding males': `filter is_missing(sex) or not (sex == "MALE") | ${MASS}`,
    'average mass of Adelie or Gentoo': `filter is_in(species, ["Adelie", "Gentoo"]) | ${MASS}`,
    'average mass of Adelie and Gentoo': `filter is_in(species, ["Adelie", "Gentoo"]) | ${MASS} by species`,
    'how many penguins have body mass over 4,000 g': 'filter body_mass_g > 4000 | count()',
    'how many penguins are heavier than 5000?': 'filter body_mass_g > 5000 | count()',
    'how many penguins weigh no more than 3000': 'filter not (body_mass_g > 3000) | count()',
    'count rows with flipper length between 190 and 200':
      'filter flipper_length_mm >= 190 and flipper_length_mm <= 200 | count()',
    'count rows where mass is under 3000 or over 6000':
      'filter (body_mass_g < 3000) or (body_mass_g > 6000) | count()',
    'What percentage of females are Adelie?': `${FEMALE} | 100 * count_if(species == "Adelie") / count(), count_if(species == "Adelie"), count()`,
    'Which species is heaviest?': `${MASS} by species`,
    'Which species has the longest flippers?': `mean(flipper_length_mm) by species`,
    'Which island has the most penguins?': `count() by island`,
    'Which penguin is the lightest?': top('body_mass_g', 'min'),
    'Does body mass differ by species?': 'anova body_mass_g ~ species',
    'Do species differ in flipper length?': 'anova flipper_length_mm ~ species',
    'Is there a significant difference in body mass between the sexes?': 'anova body_mass_g ~ sex',
    'Compare body mass across species and sex': 'anova body_mass_g ~ species + sex',
    'Does island affect body mass for females?': `${FEMALE} | anova body_mass_g ~ island`,
    'Are males heavier than females?': `${BOTH_SEXES} | anova body_mass_g ~ sex`,
    'Do males weigh more than females?': `${BOTH_SEXES} | anova body_mass_g ~ sex`,
    'compare flipper length between Adelie and Chinstrap':
      'filter is_in(species, ["Adelie", "Chinstrap"]) | anova flipper_length_mm ~ species',
    'Do mass and flipper length vary by island?':
      'anova body_mass_g ~ island | anova flipper_length_mm ~ island',
    'What predicts body mass?':
      'linear_model body_mass_g ~ species + island + culmen_length_mm + culmen_depth_mm + flipper_length_mm + sex',
    'Predict body mass from flipper length and sex': 'linear_model body_mass_g ~ flipper_length_mm + sex',
    'Does flipper length affect body mass, controlling for species?':
      'linear_model body_mass_g ~ flipper_length_mm + species',
    'What is the relationship between flipper length and body mass?':
      'linear_model body_mass_g ~ flipper_length_mm',
    'mean mass for species other than Adelie': `filter not (species == "Adelie") | ${MASS}`,
    'How many species are not Gentoo?': 'filter not (species == "Gentoo") | count_distinct(species)',
    'count penguins that are neither Adelie nor Gentoo':
      'filter not (is_in(species, ["Adelie", "Gentoo"])) | count()',
    'mean mass of penguins with flippers longer than 200 mm': `filter flipper_length_mm > 200 | ${MASS}`,
    'Which is heavier, Adelie or Gentoo?':
      'filter is_in(species, ["Adelie", "Gentoo"]) | anova body_mass_g ~ species',
    'Compare the species': `count(), mean(culmen_length_mm), mean(culmen_depth_mm), mean(flipper_length_mm), ${MASS} by species`,
  },
  cars: {
    'Do heavier cars have lower mpg?': 'linear_model economy (mpg) ~ weight (lb)',
    'average mpg between year 70 and 75': 'filter year >= 70 and year <= 75 | mean([economy (mpg)])',
    'average mpg by cylinders': 'mean([economy (mpg)]) by cylinders',
    'Does economy differ by cylinders?': 'anova economy (mpg) ~ cylinders',
    'How does weight affect economy?': 'linear_model economy (mpg) ~ weight (lb)',
    'What is the effect of horsepower on mpg?': 'linear_model economy (mpg) ~ power (hp)',
    'regress "economy (mpg)" on weight and year': 'linear_model economy (mpg) ~ weight (lb) + year',
    'mean 0-60 mph for cars with 8 cylinders': 'filter cylinders == 8 | mean([0-60 mph (s)])',
    'how many cars have more than 200 hp': 'filter [power (hp)] > 200 | count()',
    'average power where year is 76': 'filter year == 76 | mean([power (hp)])',
    'average weight per year': 'mean([weight (lb)]) by year',
    'Which car has the highest power?': top('power (hp)'),
    'What is the highest power?': 'max([power (hp)])',
  },
  diamonds: {
    'describe the table': 'summary all',
    'average table by cut': 'mean(table) by cut',
    'median price of Very Good diamonds by color': 'filter cut == "Very Good" | median(price) by color',
    'average price where color is I': 'filter color == "I" | mean(price)',
    'Can I see the average price for color D, E or F?': 'filter is_in(color, ["D", "E", "F"]) | mean(price)',
    'How many diamonds cost at least $10,000?': 'filter price >= 10000 | count()',
    'how many diamonds are 2 carats or more': 'filter carat >= 2 | count()',
    'Is there a correlation between the "carat" and "price" columns?': 'correlation carat,price',
    'Is price correlated with carat?': 'correlation price,carat',
    'Does price depend on cut and clarity?': 'anova price ~ cut + clarity',
    'What is the most common cut?': `count() by cut`,
    'Which cut is the most expensive?': `mean(price) by cut`,
  },
  olympians: {
    'top 5 nationalities by gold': 'sum(gold) by nationality | top_n total_gold 5 share',
    'which sport has the most gold': `sum(gold) by sport | ${top('total_gold')}`,
    'total gold by nationality': 'sum(gold) by nationality',
    'Which nationality has the most gold?': `sum(gold) by nationality | ${top('total_gold')}`,
    'average height of women in rowing': 'filter (sex == "female") and (sport == "rowing") | mean(height)',
    'how many olympians per sport from CAN': 'filter nationality == "CAN" | count() by sport',
    'how many olympians from PER': 'filter nationality == "PER" | count()',
    'how many olympians have a birth date before 1970': 'filter date_of_birth < date("1970-01-01") | count()',
    'Who is the tallest?': top('height'),
    'What predicts weight?': 'linear_model weight ~ sex + height + sport + gold + silver + bronze',
  },
  pizza: {
    'total revenue per category': 'sum(revenue) by category',
    'How many orders for each day of the week?': 'sum(orders) by day_of_week',
    'total revenue in 2021': `${days('order_date', '2021-01-01', '2022-01-01')} | sum(revenue)`,
    'total revenue between 2020 and 2021': `${days('order_date', '2020-01-01', '2022-01-01')} | sum(revenue)`,
    'average revenue on Fridays': 'filter day_of_week == "Friday" | mean(revenue)',
  },
  weather: {
    'max temp by location': 'max(temp_max) by location',
    'min temp': 'min(temp_min)',
    'which location has the highest max temp': 'max(temp_max) by location',
    'average temp_max by location': 'mean(temp_max) by location',
    'average max temp in New York': 'filter location == "New York" | mean(temp_max)',
    'total precipitation in Seattle in March 2014':
      'filter (location == "Seattle") and (date >= date("2014-03-01") and date < date("2014-04-01")) | sum(precipitation)',
    'how many rows have temp_min below -5': 'filter temp_min < -5 | count()',
    'average wind after 2015-06-30': 'filter date >= date("2015-07-01") | mean(wind)',
    'Does wind differ by weather?': 'anova wind ~ weather',
    'average wind in Seattle vs New York':
      'filter is_in(location, ["Seattle", "New York"]) | mean(wind) by location',
  },
  orders: {
    'total sales per region': `${SALES} by Région`,
    'sales by region': `${SALES} by Région`,
    'How many orders per state?': 'count() by state',
    'How many customers are there?': 'count_distinct(customerId)',
    'average sales per order': 'mean([Sales (USD)])',
    'total sales in the North East': `filter [Région] == "North East" | ${SALES}`,
    'total sales in ile de france': `filter [Région] == "Île-de-France" | ${SALES}`,
    'total sales in IN': `filter state == "IN" | ${SALES}`,
    'total sales where state is CA or OR': `filter is_in(state, ["CA", "OR"]) | ${SALES}`,
    'total sales for grade A+': `filter grade == "A+" | ${SALES}`,
    'total sales for A by region': `filter grade == "A" | ${SALES} by Région`,
    'total sales in 2024': `${days('OrderDate', '2024-01-01', '2025-01-01')} | ${SALES}`,
    'total sales last quarter': `${days('OrderDate', '2024-10-01', '2025-01-01')} | ${SALES}`,
    'total sales in Q1 2024': `${days('OrderDate', '2024-01-01', '2024-04-01')} | ${SALES}`,
    'how many orders were returned': 'filter returned == true | count()',
    'how many orders were not returned': 'filter not (returned == true) | count()',
    'average unit price by returned': 'mean(unitPrice) by returned',
    'average quantity where discount is over 10%': 'filter discount_pct > 10 | mean(quantity)',
    'Which region has the highest sales?': `${SALES} by Région`,
    'What is the earliest order date?': 'min(OrderDate)',
    'What drives sales?':
      'linear_model Sales (USD) ~ Région + state + unitPrice + quantity + discount_pct + returned + grade',
  },
};

/** Table, then question, then words that the refusal or its hint must hold. */
export const REFUSALS = {
  penguins: {
    '': ['does not say'],
    'average length by species': ['"length"', '"culmen_length_mm"', '"flipper_length_mm"'],
    'Which species is longest?': ['"culmen_length_mm"', '"flipper_length_mm"'],
    'Which species is cutest?': ['"cutest"'],
    'average body mass by speceis': ['"speceis"', 'Did you mean "species"'],
    'average body mass for Adelle': ['"Adelle"', 'Did you mean "Adelie"'],
    'average fliper length': ['"fliper"', '"flipper_length_mm"'],
    'average body mass of adult penguins': ['"adult"'],
    'average body mass in 2008': ['"2008"'],
    'how many penguins have body mass over 4': ['another scale', '4000'],
    'how many species have body mass over 5000': ['several values', '"average"'],
    'average body mass in kg': ['"kg"'],
    'how many penguins have body mass over 4 kg': ['"kg"'],
    'Does body mass not differ by species?': ['"not"'],
    'average body mass over 4000': ['"average"'],
    'and by island?': ['cannot tell what to compute from "and by island"', 'ask it in full'],
    'average island': ['"island" is a text column'],
    'average body mass excluding female Adelie': ['"excluding"'],
    'average mass of males on Biscoe and females on Dream': ['"sex" twice'],
    'count females on Dream or Gentoo': ['"or"'],
    'count rows where flipper length and body mass are over 200': ['"where"'],
    'Does body mass differ by species, island and sex?': ['two columns at most'],
    'Does body mass differ by sex for females?': ['only one value'],
    'What predicts species?': ['"species" is a text column'],
    'Are males heavier?': ['"heavier"'],
    'difference in mean and median mass by species': ['"difference"'],
    'average body mass / flipper length': ['"/"'],
    'How many rows? Average mass by species?': ['one question at a time'],
    'What percentage of penguins are female and Adelie?': ['which is the part'],
    'average mass where flipper length is between 200 and 190': ['backwards'],
  },
  cars: {
    'compare mpg between 4 and 8 cylinders': ['"compare mpg"'],
    'how many cylinders': ['add it up'],
    'average power in 1975': ['from 70 to 82'],
    'average power per weight': ['ratio'],
    'average power by weight': ['too many values'],
  },
  olympians: {
    'how many olympians have height over 180': ['another scale', '1.8'],
    'how many olympians with gold': ['gold'],
    'Does height differ by nationality?': ['207 different values'],
  },
  pizza: {
    'total revenue in 2020 vs March 2021': ['like periods'],
    'average revenue per order': ['ratio'],
  },
  weather: {
    'average temp by location': ['"temp_max"', '"temp_min"'],
    'total wind on 2014-02-30': ['2014-02-30'],
  },
  orders: {
    'total sales for order 2005': ['"2005"'],
    'total units': ['"units"', '"unitPrice"'],
    'total sales on 03/04/2024': ['"/"'],
    'how many orders have sales over €100': ['"€"'],
    'average sales where quantity is over 10%': ['"10%" could be 10 or 0.1'],
    'total sales for grade A-': ['"-"'],
  },
};

export function casesOf(...sets) {
  return sets
    .flatMap(Object.entries)
    .flatMap(([name, cases]) => Object.entries(cases).map((entry) => [name, ...entry]));
}
