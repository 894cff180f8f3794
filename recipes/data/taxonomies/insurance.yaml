general_group: {names: [general, overall impression, the insurer as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, insurer reputation, general sentiment], examples: [great insurer, total scam]}
loyalty: {group: general_group, names: [loyalty, recommendation, switching insurer, churn, intent to renew], examples: [going elsewhere, will stay with them]}
cost_group: {names: [cost, pricing and payments, what you pay]}
premium: {group: cost_group, names: [premiums, price, renewal increases, affordability, rates and discounts], examples: [went up 40%, cheapest around]}
excess: {group: cost_group, names: [excess, deductible, out-of-pocket costs, copays, high deductibles], examples: [huge excess, nothing to pay]}
billing: {group: cost_group, names: [billing, payments, direct debits, billing errors, instalments], examples: [charged twice, flexible payments]}
claims_group: {names: [claims, claims handling, making a claim]}
speed: {group: claims_group, names: [claim processing, claim speed, claim delays, turnaround time, claims process], examples: [settled in days, still waiting]}
payout: {group: claims_group, names: [payouts, claim outcome, denied claims, settlement amount, reimbursement], examples: [paid in full, refused to pay]}
repair: {group: claims_group, names: [repairs and assistance, approved repairers, roadside help, contractors, emergency assistance], examples: [towed in 30 minutes, botched repair]}
policy_group: {names: [policy, cover and terms, insurance product]}
cover: {group: policy_group, names: [coverage, level of cover, benefits and exclusions, coverage gaps, what is insured], examples: [covers everything, dental not included]}
wording: {group: policy_group, names: [policy wording, terms and conditions, fine print, document clarity, transparency], examples: [plain English, buried in small print]}
service_group: {names: [service, customer care, people and contact]}
support: {group: service_group, names: [customer service, call centre, agents and brokers, communication, responsiveness], examples: [never call back, helpful agent]}
portal: {group: service_group, names: [website and app, online portal, self-service, digital tools, online account], examples: [upload fails, handy app]}
admin_group: {names: [policy administration, joining and leaving, account management]}
quote: {group: admin_group, names: [quotes, buying a policy, sign-up, application process, getting insured], examples: [covered in five minutes, too many questions]}
cancel: {group: admin_group, names: [cancellation, policy changes, auto-renewal, amendments, ending a policy], examples: [impossible to cancel, changed it for free]}
