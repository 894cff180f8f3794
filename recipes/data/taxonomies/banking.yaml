general_group: {names: [general, overall impression, the bank as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, banking experience, general sentiment], examples: [best bank ever, awful bank]}
loyalty: {group: general_group, names: [loyalty, recommendation, switching banks, churn risk, intent to stay], examples: [closing my account, would recommend]}
cost_group: {names: [costs, fees and rates, pricing]}
fees: {group: cost_group, names: [fees, bank charges, overdraft and account fees, hidden charges, cost of banking], examples: [charged for everything, no monthly fee]}
interest: {group: cost_group, names: [interest rates, savings returns, APY, interest earned, rates and yields], examples: [pays next to nothing, great savings rate]}
digital_group: {names: [digital banking, online and mobile, app and website]}
app: {group: digital_group, names: [mobile app, app usability, online banking features, app problems, digital tools], examples: [keeps crashing, easy to navigate]}
login: {group: digital_group, names: [login, account access, authentication, sign-in problems, passwords and codes], examples: [locked out again, signs in instantly]}
money_group: {names: [payments, transactions, moving money]}
transfer: {group: money_group, names: [transfers, payments and deposits, transfer speed, delayed payments, sending money], examples: [still pending, arrived in seconds]}
card: {group: money_group, names: [cards, debit and credit cards, card declines, card replacement, card usage], examples: [got declined, works everywhere]}
service_group: {names: [service, customer care, staff and branches]}
support: {group: service_group, names: [customer support, helpline, call centre, contacting the bank, support responsiveness], examples: [on hold for an hour, sorted in one call]}
branch: {group: service_group, names: [branches, branch service, tellers and counters, in-person banking, branch and ATM access], examples: [closed our branch, friendly tellers]}
product_group: {names: [products, accounts and lending, financial products]}
loan: {group: product_group, names: [loans, lending, mortgages and credit, loan approval, borrowing], examples: [approved same day, cut my limit]}
opening: {group: product_group, names: [account opening, onboarding, sign-up, KYC checks, new account setup], examples: [opened in minutes, endless forms]}
rewards: {group: product_group, names: [rewards, cashback, points and perks, bonus offers, customer benefits], examples: [bonus never paid, great cashback]}
security_group: {names: [security, account safety, fraud and protection]}
fraud: {group: security_group, names: [fraud protection, scams, disputes and chargebacks, unauthorised transactions, fraud handling], examples: [caught it instantly, refused my dispute]}
